import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.SequenceFileInputFormat;
import org.apache.hadoop.mapreduce.lib.map.InverseMapper;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat;

/** Counts words into a SequenceFile, then sorts them by count. The first job runs without a report. */
public class Chain {
  public static void main(String[] args) throws Exception {
    Job count = WordCount.job(new Configuration(), args[0], args[1] + "-counts");
    count.setOutputFormatClass(SequenceFileOutputFormat.class);
    count.waitForCompletion(false);

    Job sort = Job.getInstance(new Configuration(), "sort by count");
    sort.setInputFormatClass(SequenceFileInputFormat.class);
    sort.setMapperClass(InverseMapper.class);
    sort.setOutputKeyClass(IntWritable.class);
    sort.setOutputValueClass(Text.class);
    FileInputFormat.addInputPath(sort, new Path(args[1] + "-counts"));
    FileOutputFormat.setOutputPath(sort, new Path(args[1]));
    System.exit(sort.waitForCompletion(true) ? 0 : 1);
  }
}
